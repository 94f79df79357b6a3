// Reads a JSON list of files from standard input, and prints for each whether it fits the schema.

import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';

const schema = JSON.parse(readFileSync(new URL('../../../docs/tahiti.schema.json', import.meta.url), 'utf8'));
const ajv = new Ajv2020();
const fits = ajv.compile(schema);
for (const file of JSON.parse(readFileSync(0, 'utf8'))) console.log(fits(file) ? 'fits' : ajv.errorsText(fits.errors));
