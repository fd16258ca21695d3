#!/bin/sh
# Trains the shipped model: recipes/clinical/train.sh DATA WORK. Run it again to resume.
set -eu
python -m recipes.clinical.prepare "$1" "$2"
cd "$2"

# Keeping freed memory saves a fifth of the time on a CPU.
export MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4000000000

train() {
    out=$1
    shift
    [ -f "$out/training.json" ] || emrkb train joint --out "$out" --train train.jsonl --dev dev.jsonl \
        --terms Disease=Disease.txt Surgery=Surgery.txt Drug=Drug.txt "$@"
}

train teacher --encoder transformer --layers 8 --epochs 4 --set batch_tokens=1536
train clinical --teacher teacher --unlabelled unlabelled.jsonl --epochs 12 --set batch_tokens=2048
