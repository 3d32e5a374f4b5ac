// The page's own copies of the user's files.
//
// A dropped File is only a pointer to the disk, and fails once the file there is renamed or edited. So each is
// read once, into a File that the browser holds. Workers are sent plain bytes, since in WebKit the workers of
// a page opened from disk can read no Blob.

import { mostFileBytes } from "./core";
import type { FileBytes } from "./file-bytes";

/** Copying a piece of this size does not hold up the page noticeably. */
const PIECE_BYTES = 2 ** 24;

/** The bytes from which a copy was just made. They serve its first reading, which saves fetching them twice. */
const justRead = new WeakMap<File, ArrayBuffer[]>();

function piecesOf(file: File): Promise<ArrayBuffer>[] {
  const count = file.size > mostFileBytes() ? 0 : Math.ceil(file.size / PIECE_BYTES);
  return Array.from({ length: count }, (_, piece) =>
    file.slice(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES).arrayBuffer(),
  );
}

/** A copy that no longer depends on the disk. A file that cannot be copied is returned for the core to refuse. */
export async function keep(file: File): Promise<File> {
  const pieces = piecesOf(file);
  if (pieces.length === 0) return file;
  try {
    const blobs = await Promise.all(pieces.map(async (piece) => new Blob([await piece])));
    const copy = new File(blobs, file.name);
    justRead.set(copy, await Promise.all(pieces));
    return copy;
  } catch {
    return file;
  }
}

/** The bytes are the caller's to hand over. There are none if the file cannot be read. */
export async function bytesOf(file: File): Promise<FileBytes> {
  const known = justRead.get(file);
  justRead.delete(file);
  const pieces = known ?? (await Promise.all(piecesOf(file)).catch(() => []));
  return { name: file.name, size: file.size, pieces };
}
