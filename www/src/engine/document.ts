// The page as a file: its own text, and the analysis that a shared copy carries.

const PAYLOAD = "analysis";

// Taken before anything is drawn, so that a copy never holds what is on screen.
const pristine = document.documentElement.cloneNode(true) as HTMLElement;
pristine.querySelector(`#${PAYLOAD}`)?.remove();
pristine.removeAttribute("data-theme");

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

function toBase64(bytes: Uint8Array): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  });
}

export async function pageWith(payload?: Uint8Array): Promise<string> {
  const page = pristine.cloneNode(true) as HTMLElement;
  if (payload) {
    const element = Object.assign(document.createElement("script"), {
      type: "application/octet-stream",
      id: PAYLOAD,
      textContent: await toBase64(payload),
    });
    page.querySelector("body")?.append(element);
  }
  return `<!doctype html>\n${page.outerHTML}`;
}

/** The element that carries it, as a file under the page's own name. The core takes it from there. */
export function carriedAnalysis(): File | undefined {
  const element = document.getElementById(PAYLOAD);
  const name = decodeURIComponent(location.pathname.split("/").pop() ?? "");
  return element ? new File([element.outerHTML], name.endsWith(".html") ? name : "shared.html") : undefined;
}

export const licences = () => document.getElementById("licences")?.textContent ?? "";
