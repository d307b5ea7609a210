"""The maximum-coverage ILP: its costs, its budget and its solver."""
