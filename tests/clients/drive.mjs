// Drives the server with an official TypeScript client, whose schema checks are on once it has listed the tools.
// Reads {flavour, command, args, cwd, calls, uri, prompt} on stdin and prints what came back.
import { readFileSync } from "node:fs";

const job = JSON.parse(readFileSync(0, "utf8"));
const modules = job.flavour === "sdk-1"
  ? ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js"]
  : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
const [{ Client }, { StdioClientTransport }] = await Promise.all(modules.map((name) => import(name)));

const options = job.flavour === "client-2-modern" ? { versionNegotiation: { mode: "auto" } } : {};
const client = new Client({ name: "test", version: "1" }, options);
await client.connect(new StdioClientTransport({ command: job.command, args: job.args, cwd: job.cwd, env: process.env }));

const tools = (await client.listTools()).tools.map((tool) => tool.name);
const replies = [];
for (const call of job.calls) {
  const result = await client.callTool(call);
  replies.push(result.isError ? JSON.parse(result.content[0].text) : result.structuredContent);
}
const resource = JSON.parse((await client.readResource({ uri: job.uri })).contents[0].text);
const prompt = (await client.getPrompt(job.prompt)).messages[0].content.text;
await client.close();
console.log(JSON.stringify({ tools, replies, resource, prompt }));
