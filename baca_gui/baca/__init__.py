"""Learning rules: class words, word-set mining, the published method and the weighted one."""
