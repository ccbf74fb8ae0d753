// A model's files are too large to lie in a program's memory, so it reads and writes them in pieces.
// This runs in the worker: program.js sends it as text.
"use strict";

/** Puts a model's files in /model. Returns a function that lists the names and blobs of those in /kept. */
function largeFiles(FS, { address, names = [], files = [] }) {
  const length = 4_000_000; // of a piece
  const mostHeld = 12; // a file's order is not quite the model's, so some pieces are needed twice

  const plainError = (message) => Object.assign(new Error(message), { isPlain: true });

  try {
    new FileReaderSync().readAsText(new Blob(["a"]));
  } catch {
    throw plainError("This browser cannot run a real model in a page that was opened from a folder. Open the site from a web server.");
  }

  /** Makes a file whose pieces come from `pieceAt` when they are first read. */
  function mount(name, size, pieceAt) {
    const held = new Map();
    const seen = new Set();
    const read = (_stream, memory, pointer, wanted, position) => {
      if (position >= size) return 0;
      const start = position - (position % length);
      if (!held.has(start)) {
        held.set(start, pieceAt(start));
        if (held.size > mostHeld) held.delete(held.keys().next().value);
        if (size > length) postMessage({ arrived: Math.min((seen.add(start).size * length) / size, 1) });
      }
      const bytes = held.get(start).subarray(position - start, position - start + wanted);
      memory.set(bytes, pointer);
      return bytes.length;
    };
    FS.mkdirTree("/model");
    FS.writeFile(`/model/${name}`, "");
    const { node } = FS.lookupPath(`/model/${name}`);
    const close = () => held.clear();
    Object.assign(node, { usedBytes: size, stream_ops: { ...node.stream_ops, read, close } });
  }

  /** The program waits for each piece, which a worker may do. */
  function fetchPiece(name, first) {
    let cause = "The connection failed or was cut";
    for (let attempt = 0; attempt < 3; ++attempt) {
      const request = new XMLHttpRequest();
      request.open("GET", address + name, false);
      request.responseType = "arraybuffer";
      request.setRequestHeader("Range", `bytes=${first}-${first + length - 1}`);
      try {
        request.send();
      } catch {
        continue;
      }
      const bytes = new Int8Array(request.response ?? 0);
      const size = Number(request.getResponseHeader("Content-Range")?.split("/")[1] ?? bytes.length);
      if (request.status >= 300) cause = `The server answered with status ${request.status}`;
      else if (bytes.length > 0 && bytes.length === Math.min(length, size - first)) return { bytes, size };
    }
    throw plainError(`The download did not finish. ${cause}. You can try again.`);
  }

  function mountDownload(name) {
    const { bytes, size } = fetchPiece(name, 0);
    mount(name, size, (start) => (start === 0 ? bytes : fetchPiece(name, start).bytes));
  }

  function mountBlob(name, blob) {
    mount(name, blob.size, (start) => new Int8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(start, start + length))));
  }

  /** What is written below /kept goes into blobs, which the browser holds outside the program. */
  const usual = FS.filesystems.MEMFS.ops_table.file.stream.write;
  FS.filesystems.MEMFS.ops_table.file.stream.write = (stream, memory, pointer, count, ...rest) => {
    const { node, path } = stream;
    if (!path.startsWith("/kept/")) return usual(stream, memory, pointer, count, ...rest);
    node.blob = new Blob([node.blob ?? "", memory.subarray(pointer, pointer + count)]);
    node.usedBytes += count;
    return count;
  };

  FS.mkdir("/kept");
  for (const name of names) mountDownload(name);
  for (const [name, blob] of files) mountBlob(name, blob);
  return () => FS.readdir("/kept").map((name) => [name, FS.lookupPath(`/kept/${name}`).node.blob]).filter(([, blob]) => blob);
}
