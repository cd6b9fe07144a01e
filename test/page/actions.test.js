import { expect, test } from "vitest";
import { isAction, isActionLink } from "../../src/page/actions.ts";

const at = (path) => new URL(path, "https://example.com");

test.each(
  `/logout /LogOut.aspx /accounts/logout/ /users/sign_out /auth/signout?next=/ /wiki/Special:UserLogout
  /index.php?title=Special:UserLogout /index.php?route=account/logout /?logout /?mylogout= /logmeout /?q=user/logout /session/end /abmelden
  /d%C3%A9connexion /account/delete?id=1 /posts/7/destroy /deleteUser.php?id=1 /delete-account /user_delete/4
  /?add-to-cart=5 /cart/add?id=1 /cart/clear /basket/remove/3 /cart/?remove_item=a1 /wishlist/add/3 /addToCart/9
  /post.php?post=1&action=trash /?do=vote /index.php?task=article.publish /newsletter/unsubscribe /orders/5/cancel
  /logout;jsessionid=AB12 /orders/5/cancel;jsessionid=AB12 /logout.do;jsessionid=1?a /j_spring_security_logout /connect/endsession /saml/slo
  /comments/3/approve /users/ann/follow /notifications/mark-all-read /post.php?post=1&action=edit`.split(/\s+/),
)("%s is an action", (path) => {
  expect(isAction(at(path))).toBe(true);
});

test.each(
  `/ /blog/how-to-delete-your-account /blog/remove-red-wine-stains /cart /login /account /shop?sort=price /catalogue
  /deleted-scenes /docs/add /products/cancellation-policy /search?q=delete /index.php?action=history /followers
  /products/nail-polish-remover /blog/logout-buttons-done-right /shop/trash-cans /news/clear-skies
  /assets/logout.js /_next/static/chunks/pages/account/delete-9f.js /icons/trash.svg /%E0%A4%A`.split(/\s+/),
)("%s is none", (path) => {
  expect(isActionLink(at(path))).toBe(false);
});

test.each(["/admin.php?page=cache&_wpnonce=1", "/wp-admin/post-new.php", "/x?csrf_token=1", "/mod.php?sesskey=1"])(
  "a link to %s is one, but a script's request is not",
  (path) => {
    expect([isActionLink(at(path)), isAction(at(path))]).toEqual([true, false]);
  },
);
