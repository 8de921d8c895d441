"""scikit-learn's verbs over the core."""
