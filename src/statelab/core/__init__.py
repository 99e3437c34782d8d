"""The lab interface and the code that uses it. It has no I/O, clock, randomness or markup."""
