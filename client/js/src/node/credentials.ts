// The token and the TLS that a client's options ask for. Unusable ones throw BAD_CREDENTIALS.
import { X509Certificate } from "node:crypto";

import grpc from "@grpc/grpc-js";

import { invalid } from "../checks.js";
import type { TlsOptions } from "./options.js";

export function metadataFor(token: unknown): grpc.Metadata {
  const metadata = new grpc.Metadata();
  if (token === "") return metadata;
  // The message must not show the token.
  if (typeof token !== "string" || !/^[!-~]{1,6144}$/.test(token.trim())) {
    const rule = "must be a string: one word of at most 6144 visible ASCII characters";
    throw invalid("options.token", rule, "BAD_CREDENTIALS");
  }
  metadata.set("authorization", `Bearer ${token.trim()}`);
  return metadata;
}

export function credentialsFor(tls: boolean | TlsOptions): grpc.ChannelCredentials {
  if (tls === false) return grpc.credentials.createInsecure();
  const given = tls === true ? {} : tls;
  try {
    const [ca, key, cert] = [given.ca, given.key, given.cert].map((pem) =>
      pem === undefined ? null : Buffer.from(pem),
    );
    // Node would take any other text, such as a file's name, as a list of no authorities.
    if (ca) new X509Certificate(ca);
    return grpc.credentials.createSsl(ca, key, cert);
  } catch (error) {
    const rule = "needs the contents of PEM files, and `cert` and `key` together";
    throw invalid("options.tls", `${rule} (${String(error)})`, "BAD_CREDENTIALS");
  }
}
