#!/bin/sh
# The real pipeline on generated scenes. It runs in a copy, so the paper's lock and results stay.
set -eu
rm -rf quickstart/conf quickstart/src
mkdir -p quickstart/src
cp -R conf .dvcignore pipelines/quickstart/params.yaml quickstart/
cp -R src/semline src/stage.py quickstart/src/
# Only the plots name the paper's rows.
sed -E 's#, results/slnet_(no_reg|rect)/curves.csv: [a-z]+##; s#results/slnet/#results/synthetic_mlp/#
    s#results/slnet_slp/#results/synthetic_slp/#' dvc.yaml > quickstart/dvc.yaml
# The runs go to the project's own store, where `make ui` finds them.
export MLFLOW_TRACKING_URI="${MLFLOW_TRACKING_URI:-sqlite:///$PWD/mlflow.db}"
cd quickstart
if [ ! -d .dvc ]; then
    DVC_NO_ANALYTICS=1 dvc init --quiet --no-scm
    printf '[core]\n    no_scm = true\n    analytics = false\n    check_update = false\n' > .dvc/config
fi
dvc repro

echo
echo "Scores on SYNTHETIC scenes, which say nothing about photos:"
dvc metrics show

echo
echo "The shipped model on a real photo (by danielbuechele, CC BY 2.0, from scikit-learn):"
photo=$(python -c "import importlib.resources as r; print(r.files('sklearn') / 'datasets/images/china.jpg')")
semline detect "$photo" --draw drawn

echo
echo "Report:      quickstart/reports/index.html"
echo "The photo:   quickstart/drawn/china.jpg"
echo "MLflow runs: make ui"
