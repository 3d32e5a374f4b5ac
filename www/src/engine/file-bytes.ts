// A file's bytes as they cross to a worker, and as the core reads them there.

import { transfer } from "comlink";
import type { SlicedFile } from "../../pkg/hlebox";

export interface FileBytes {
  name: string;
  size: number;
  /** All are of one length, but for the last. */
  pieces: ArrayBuffer[];
}

/** Marks the bytes to be moved to the worker, where they would otherwise be copied. */
export function handedOver<T extends FileBytes | FileBytes[]>(files: T): T {
  const pieces = ([files].flat() as FileBytes[]).flatMap((file) => file.pieces);
  return transfer(files, pieces);
}

/** `onPiece` is told the length of each piece that the core has read to its end. */
export function sliced(file: FileBytes, onPiece?: (bytes: number) => void): SlicedFile {
  const slice = (start: number, end: number) => {
    const pieceBytes = file.pieces[0]?.byteLength ?? 1;
    const piece = file.pieces[Math.floor(start / pieceBytes)];
    if (!piece) throw new Error("The file's bytes are not here.");
    const offset = start % pieceBytes;
    const length = Math.min(end - start, piece.byteLength - offset);
    if (offset + length === piece.byteLength) onPiece?.(piece.byteLength);
    return new Uint8Array(piece, offset, length);
  };
  return { name: file.name, size: file.size, slice };
}

/** Frees the bytes now. Left to the garbage collector, as in an old browser, they outlast the analysis. */
export function free(file: FileBytes): void {
  for (const piece of file.pieces.splice(0)) piece.transfer?.(0);
}
