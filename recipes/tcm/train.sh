#!/bin/sh
# Trains the shipped `tcm` model: recipes/tcm/train.sh DATA WORK. Run it again to resume.
set -eu
python -m recipes.tcm.prepare "$1" "$2"
cd "$2"

# Keeping freed memory saves a fifth of the time on a CPU.
export OMP_NUM_THREADS=1 MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4000000000

emrkb train joint --out tcm --schema tcm --train train.jsonl assertions.jsonl --dev dev.jsonl --epochs 12 \
    --set patience=12 --credit \
    "Case records of CKCEST, through Yao et al., BIBM 2016: for research only, and not for commercial use" \
    "Model-written sentences with denials and relatives" \
    "All are model-labelled; no clinician has checked them"
