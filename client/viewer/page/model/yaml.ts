// Parts of a graph as a file writes them.

/** Fields in which 0 says something, or is worth reading. */
const KEPT_ZEROS = ["time", "end", "value"];
const PLAIN = /^(?!(true|false|null|yes|no|on|off|y|n)$)[a-z_]\w*$/i;

function isDefault(key: string, value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (key === "interpolation") return value === "INTERPOLATION_UNSPECIFIED";
  return value === "" || value === undefined || (value === 0 && !KEPT_ZEROS.includes(key));
}

function fieldsOf(message: object): [string, unknown][] {
  return Object.entries(message as Record<string, unknown>)
    .filter(([key, value]) => !isDefault(key, value))
    .map(([key, value]) => [
      key,
      key === "interpolation"
        ? String(value)
            .replace(/^\w+?_/, "")
            .toLowerCase()
        : value,
    ]);
}

function inline(value: unknown): string {
  if (typeof value === "string" && PLAIN.test(value)) return value;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  // Vectors and rotations are written as lists.
  if (Array.isArray(value) || "z" in value)
    return `[${Object.values(value).map(inline).join(", ")}]`;
  return `{${fieldsOf(value)
    .map(([key, inner]) => `${key}: ${inline(inner)}`)
    .join(", ")}}`;
}

/** A list with a line for each item. */
export function listYaml(key: string, items: object[]): string {
  if (items.length === 0) return `${key}: []\n`;
  return `${key}:\n${items.map((item) => `  - ${inline(item)}\n`).join("")}`;
}

/** A list of one item, with a line for each field and for each item of its own lists. */
export function entryYaml(key: string, entry: object): string {
  const lines = fieldsOf(entry).flatMap(([field, value]) =>
    Array.isArray(value)
      ? [`${field}:`, ...value.map((item) => `  - ${inline(item)}`)]
      : `${field}: ${inline(value)}`,
  );
  return `${key}:\n  - ${lines.join("\n    ")}\n`;
}
