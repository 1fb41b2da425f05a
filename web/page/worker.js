// Runs the WebAssembly module, one request at a time. web/src/lib.rs has the other side.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} answer
 * @property {() => number} reply_address
 * @property {() => number} reply_length
 */

/** @type {Promise<WebAssembly.Instance> | undefined} */
let instance;

onmessage = async ({ data: { module, route, request } }) => {
  try {
    instance ??= WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (module));
    const rust = /** @type {Exports} */ ((await instance).exports);
    // A call may grow the memory, which replaces its buffer. An address comes as a signed number.
    /** @type {(address: number, length: number) => Uint8Array} */
    const bytes = (address, length) => new Uint8Array(rust.memory.buffer, address >>> 0, length);
    const message = new TextEncoder().encode(`${route}\n${request}`);
    bytes(rust.reserve(message.length), message.length).set(message);
    const outcome = rust.answer() ? "answered" : "refused";
    const text = new TextDecoder().decode(bytes(rust.reply_address(), rust.reply_length()));
    postMessage({ outcome, text });
  } catch (error) {
    postMessage({ outcome: "failed", text: String(error) });
  }
};
