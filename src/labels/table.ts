export { formatTable } from './numbers.ts';
