"""What the classical methods share: word weights, word vectors, TF-IDF and the modified greedy."""
