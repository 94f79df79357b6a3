// Prints every frame of one armature: node poses.mjs ARMATURE SKIN SKELETON ATLAS...

import { correctRuntime, load, poses } from './runtime.mjs';

correctRuntime();
const [armature, skin, skeleton, ...atlases] = process.argv.slice(2);
console.log(JSON.stringify(poses(load(skeleton), atlases.map(load), armature, skin)));
