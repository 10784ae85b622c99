// A client in JavaScript, generated from lookalike.proto as it starts.
//
//   npm install
//   LOOKALIKE_API_KEY=... node search.js 127.0.0.1:8751

import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const contract = fileURLToPath(new URL("../../lookalike/proto/lookalike.proto", import.meta.url));
const { Lookalike } = grpc.loadPackageDefinition(protoLoader.loadSync(contract, { defaults: true })).lookalike.v1;

// A proxy from the environment would see the key.
const options = { "grpc.enable_http_proxy": 0 };
const client = new Lookalike(process.argv[2] ?? "127.0.0.1:8751", grpc.credentials.createInsecure(), options);
const key = new grpc.Metadata();
key.set("authorization", `Bearer ${process.env.LOOKALIKE_API_KEY}`);
const call = (name, request) => promisify(client[name]).call(client, request, key);

const collection = "by-node";
await call("CreateCollection", { name: collection, length: 4, normalize: false, existOk: true });

// Numbers go plain or packed, and metadata goes as JSON text.
const packed = (values) => ({ dtype: "float32", data: Buffer.from(Float32Array.from(values).buffer) });
await call("Upsert", {
  collection,
  series: [
    { id: "peak", values: { values: [0, 1, 3, 0] }, metadata: JSON.stringify({ label: "V" }) },
    { id: "dip", values: packed([0, -2, -2, 0]), metadata: JSON.stringify({ label: "N" }) },
  ],
});

const { matches } = await call("Search", { collection, query: { values: [0, 1, 2, 0] }, k: 2 });
for (const match of matches) {
  console.log(match.id, match.distance, JSON.parse(match.metadata).label);
}
client.close();
