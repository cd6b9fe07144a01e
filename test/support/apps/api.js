// Shared by both apps. The build sets API, which is another origin.

export async function get(path) {
  const response = await fetch(API + path, { headers: { accept: "application/json", "x-api-key": "public" } });
  return response.ok ? response.json() : null;
}
