"""Learning from unlabelled documents. A teacher guesses their labels, and the rules are learnt from those."""
