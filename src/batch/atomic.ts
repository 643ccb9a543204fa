export { refuseToOverwrite } from './publish/guard.ts';
export { OutputFile as AtomicFile, writeAtomically } from './publish/output-file.ts';
