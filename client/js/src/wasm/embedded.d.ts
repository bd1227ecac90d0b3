/** The runtime in base64, so that no bundler or server needs setting up. build.mjs writes it. */
declare const base64: string;
export default base64;
