"""Times pandas and scikit-learn on a CSV file: one thread, in process, warm.

Usage: PYTHON time-table-peers.py WORK COMMAND...
The command writes the file, to a path that is added as its last argument.
Prints a line of JSON with the median CPU seconds. The learners' times leave out reading the file.
"""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[name] = "1"
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # They slow a current numpy.
    os.environ.pop(name, None)

import pandas


def read(path):
    """The default parser, which is often wrong in a number's last digits."""
    return lambda: pandas.read_csv(path)


def read_exactly(path):
    return lambda: pandas.read_csv(path, float_precision="round_trip")


def features_and_classes(path):
    table = pandas.read_csv(path)
    return table.drop(columns=["id", "class"]).to_numpy(), table["class"].to_numpy()


def pca(path):
    from sklearn.decomposition import PCA

    features, _ = features_and_classes(path)
    return lambda: PCA(0.98).fit(features)


def boosting(path):
    from sklearn.ensemble import HistGradientBoostingClassifier

    features, classes = features_and_classes(path)
    model = HistGradientBoostingClassifier(
        max_iter=100, learning_rate=0.1, max_depth=3, min_samples_leaf=1, early_stopping=False
    )
    return lambda: model.fit(features, classes)


def cpu_seconds(run):
    start = time.process_time()
    run()
    return time.process_time() - start


work = {work.__name__: work for work in (read, read_exactly, pca, boosting)}[sys.argv[1]]
with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "table.csv")
    subprocess.run([*sys.argv[2:], path], check=True)
    run = work(path)
    run()
    times = [cpu_seconds(run)]
    while sum(times) < 2 and len(times) < 21:
        times.append(cpu_seconds(run))
print(json.dumps({"seconds": statistics.median(times)}))
