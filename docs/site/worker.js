// Runs one of the book's programs, away from the page's thread. A page in a folder may not start a
// worker from a file, so program.js makes one from this function's text.
"use strict";

function programWorker(largeFiles) {
  let program = null;
  let reported = "";
  let listKept = () => [];
  let before = new Map(); // each file's state when the run began

  /** The files in a bundle, which site_panels.py has packed. */
  async function unpack(pieces) {
    const start = (queue) => { // with no Blob, which WebKit's workers cannot read in a folder
      for (const text of pieces.map((piece) => atob(piece))) {
        queue.enqueue(new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)));
      }
      queue.close();
    };
    const stream = new ReadableStream({ start }).pipeThrough(new DecompressionStream("gzip"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    let end = bytes.indexOf(10) + 1;
    return JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))).map(([name, size]) => {
      end += size;
      return [name, bytes.subarray(end - size, end)];
    });
  }

  function write(files) {
    for (const [name, contents] of files) {
      program.FS.mkdirTree(`/work/${name}`.replace(/[^/]*$/, ""));
      program.FS.writeFile(`/work/${name}`, contents);
    }
  }

  function filesIn(folder) {
    const { FS } = program;
    const paths = FS.readdir(folder).filter((name) => !name.startsWith(".")).map((name) => folder + name);
    return paths.filter((path) => path !== "/work/data")
      .flatMap((path) => (FS.isDir(FS.stat(path).mode) ? filesIn(`${path}/`) : [path]));
  }

  const fileStates = () => new Map(filesIn("/work/").map((path) => [path.slice(6), JSON.stringify(program.FS.stat(path))]));

  /** The page keeps a copy of what is written, since stopping a run ends the worker. */
  function reportFiles() {
    const states = fileStates();
    if (String([...states]) !== reported) {
      reported = String([...states]);
      const names = [...states.keys()];
      postMessage({
        files: names.map((name) => [name, program.FS.readFile(`/work/${name}`)]),
        written: names.filter((name) => states.get(name) !== before.get(name)),
      });
    }
  }

  async function start(bundles) {
    const [[, script], [, wasmBinary], ...data] = (await Promise.all(bundles.map(unpack))).flat();
    const create = new Function(`${new TextDecoder().decode(script)}; return createProgram;`)();
    const print = (stream) => (line) => {
      if (program) reportFiles();
      postMessage({ stream, line });
    };
    program = await create({ wasmBinary, print: print("out"), printErr: print("err") });
    program.FS.mkdirTree("/work");
    program.FS.chdir("/work");
    write(data);
  }

  /** The arguments go on the heap, because a long one would overflow the stack. */
  function callMain(words) {
    const pointers = words.map((word) => program.stringToNewUTF8(word));
    const argv = program._malloc(4 * (pointers.length + 1));
    program.HEAPU32.set([...pointers, 0], argv / 4);
    const status = program._main(pointers.length, argv);
    for (const pointer of [...pointers, argv]) program._free(pointer);
    return status;
  }

  self.onmessage = async ({ data: { bundles, model, files, words } }) => {
    try {
      if (bundles) await start(bundles);
      write(files);
      if (model) listKept = largeFiles(program.FS, model);
      before = fileStates();
      const status = callMain(words);
      reportFiles();
      postMessage({ status, kept: listKept() });
    } catch (error) {
      const cause = error.message ?? "an exception was not caught";
      postMessage({ crash: error.isPlain ? cause : `the program has crashed: ${cause}` });
    }
  };
}
