WITH_VECTORS = ["embdist", "embdist-ln", "embdist-exp", "docemb", "sentemb"]
CLASSICAL = [
    *["paper", "fixed-rate", "logistic", "logistic-resampled"],
    *[*WITH_VECTORS, "tfidf"],
    *["ensemble", "textrank", "lda", "mmr", "lead", "longest", "random"],
]
