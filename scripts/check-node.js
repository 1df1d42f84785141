// Runs before anything is installed, and on any version of Node: so plain JavaScript.
// On a Node that is too old, npm leaves out the bundler's binary, and the build dies obscurely.
const [major, minor] = process.versions.node.split('.').map(Number);

if (!((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22)) {
  console.error(
    `shopgraph needs Node 20.19 or a later 20, or 22.12 or later. This is ${process.versions.node}.`,
  );
  process.exit(1);
}
