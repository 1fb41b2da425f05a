"""Held-out scores on scikit-learn's small data sets, with default settings and 3 s."""

import numpy as np
from lithos_run import evolve
from sklearn import datasets
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

SPLITS = 3


def main(seed: int) -> None:
    print("data set       measure   lithos  tree of depth 3  each split")
    for name in ["iris", "wine", "breast_cancer", "digits", "diabetes"]:
        frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
        is_number = name == "diabetes"
        measure = r2_score if is_number else accuracy_score
        ours, trees = [], []
        for split in range(seed, seed + SPLITS):
            training, unseen = train_test_split(frame, test_size=0.3, random_state=split)
            truth = unseen.pop("target")
            ours.append(measure(truth, evolve(training, split, "--time-limit 3s", unseen).predictions))
            tree = (DecisionTreeRegressor if is_number else DecisionTreeClassifier)(max_depth=3, random_state=split)
            trees.append(measure(truth, tree.fit(training[unseen.columns], training["target"]).predict(unseen)))
        each = " ".join(f"{score:.3f}" for score in ours)
        label = "R²" if is_number else "accuracy"
        print(f"{name:14} {label:9} {np.mean(ours):6.3f}  {np.mean(trees):15.3f}  {each}", flush=True)
