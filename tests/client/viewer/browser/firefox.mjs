// Starts the system's Firefox, which Playwright drives through WebDriver BiDi.
import { once } from "node:events";
import { createServer } from "node:http";
import { firefox } from "playwright-core";
import { findProgram } from "./screen.mjs";

export async function launchFirefox() {
  // As its proxy, this refuses all that Firefox would fetch on its own. Loopback bypasses it.
  const proxy = createServer((_, response) => response.writeHead(404).end());
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = proxy.address();
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("firefox", "firefox-esr"),
    firefoxUserPrefs: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": port,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": port,
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  });
}
