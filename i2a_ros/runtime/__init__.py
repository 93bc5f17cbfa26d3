"""From a program to skills: sandbox, rehearsal, checking and the record of a run."""
