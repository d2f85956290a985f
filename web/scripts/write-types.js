// Writes src/api/schema.d.ts, or the file given, from the server's OpenAPI document.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { argv } from "node:process";
import openapiTS, { astToString, COMMENT_HEADER } from "openapi-typescript";
import ts from "typescript";

const PRINT = "import json; from reverie.server.app import openapi; print(json.dumps(openapi()))";
const BLOB = ts.factory.createTypeReferenceNode("Blob");

const document = JSON.parse(execFileSync("../.venv/bin/python", ["-c", PRINT], { encoding: "utf8" }));
for (const operation of Object.values(document.paths).flatMap(Object.values)) {
  // The client adds the page's group to every request.
  operation.parameters = operation.parameters?.filter(({ name }) => name !== "group_id");
}
const types = await openapiTS(document, {
  defaultNonNullable: false,
  rootTypes: true,
  rootTypesNoSchemaPrefix: true,
  transform: (schema) => (schema.format === "binary" ? BLOB : undefined),
});
writeFileSync(argv[2] ?? "src/api/schema.d.ts", COMMENT_HEADER + astToString(types));
