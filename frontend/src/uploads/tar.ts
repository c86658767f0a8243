/** Several files as one tar archive. A Blob only refers to its parts, so nothing is read or copied until it is sent. */

const BLOCK = 512;
const utf8 = new TextEncoder();

/** The same files always give the same bytes, so that an interrupted upload can go on. */
export function tar(name: string, members: [path: string, file: File][]): File {
  const parts = members.flatMap(([path, file]) => {
    // The header proper has room for 100 ASCII letters and 8 GB. A pax record before it has no such limits.
    const records = new Blob([record("path", path), record("size", String(file.size))]);
    return [header("x", records.size), records, padding(records.size), header("0", 0), file, padding(file.size)];
  });
  const lastModified = members.reduce((latest, [, file]) => Math.max(latest, file.lastModified), 0);
  return new File([...parts, new Uint8Array(2 * BLOCK)], name, { lastModified });
}

/** It begins with its own length in bytes, digits included. */
function record(key: string, value: string): string {
  const rest = ` ${key}=${value}\n`;
  const bytes = utf8.encode(rest).length;
  return `${bytes + String(bytes + String(bytes).length).length}${rest}`;
}

function header(type: "x" | "0", size: number) {
  const block = new Uint8Array(BLOCK);
  const put = (offset: number, text: string) => block.set(utf8.encode(text), offset);
  put(0, "file");
  put(124, size.toString(8).padStart(11, "0"));
  put(148, " ".repeat(8));
  put(156, type);
  put(257, "ustar\x0000");
  const checksum = block.reduce((sum, byte) => sum + byte, 0);
  put(148, `${checksum.toString(8).padStart(6, "0")}\0`);
  return block;
}

const padding = (size: number) => new Uint8Array((BLOCK - (size % BLOCK)) % BLOCK);
