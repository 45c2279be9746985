// Runs before npm start, test, build, bench and bundle: refuses an unsupported Node, then installs what is missing.
// This folder is plain JavaScript that Node 12 can parse, so that an old Node gets the refusal and not a syntax error.
import { installLocked, readJson } from './install.js';
import { requireNode } from './node-version.js';

requireNode(readJson('package.json').engines.node);
process.exitCode = installLocked('.');
