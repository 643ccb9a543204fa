#!/usr/bin/env node
import { Command } from 'commander';

const program = new Command('overtalk').description('Find where people talk over each other in a recording.');

await program.parseAsync();
