#!/bin/sh
# Trains and scores the models of docs/results.md: recipes/comparison/run.sh DATA WORK [ROW...]
# A ROW is a name such as yidu/bert; without any, all run. Run it again to resume.
set -eu
data=$(realpath "$1")
root=$(realpath "$(dirname "$0")/../..")
mkdir -p "$2"
cd "$2"
shift 2
wanted=" $* "

# One thread a run, so that several can share a machine. Keeping freed memory saves a fifth of the time.
export OMP_NUM_THREADS=1 MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4000000000

split() {
    out=splits/$1
    shift
    [ -d "$out" ] || emrkb corpus split --out "$out" "$@"
}

# Dev, which chooses epochs and thresholds, always comes out of the published training set.
split yidu --ratio 95:5:0 "$data"/yidu-s4k/subtask1_training_part*.txt
split cmeee --ratio 96:4:0 "$data/cmeee/train_data.txt"
split cmeee-third --ratio 1:0:2 splits/cmeee/train.jsonl
[ -d mmc ] || tar xf "$data/mmc.tar.xz"
split mmc --ratio 8:1:1 --unwrap mmc
split mmc-subset --ratio 15:2:83 splits/mmc/train.jsonl

corpus() {
    corpus=$1 train=$2 dev=$3 test=$4
}

row() {
    name=$corpus/$1
    shift
    case $wanted in "  " | *" $name "*) ;; *) return ;; esac
    [ -f "$name/card.md" ] || emrkb train "$@" --train "$train" --dev "$dev" --out "$name"
    [ -s "$name.json" ] || emrkb evaluate "$test" --model "$name" --json > "$name.json"
}

brisk="--rate 1e-4 --set layer_decay=0.9"

corpus yidu splits/yidu/train.jsonl splits/yidu/dev.jsonl "$data/yidu-s4k/subtask1_test_set_with_answer.json"
row hmm hmm
row crf crf --epochs 5
row bilstm bilstm --epochs 6
row bilstm-crf bilstm-crf --epochs 6
row bert bert --epochs 2 $brisk batch_tokens=1024
row bert-bilstm bert-bilstm --epochs 5 --rate 2e-3 --set batch_tokens=1024
row bert-bilstm-crf bert-bilstm-crf --epochs 1 --init yidu/bert --rate 4e-5 --set layer_decay=0.9 head_rate=2e-3
row ecrp ecrp --epochs 6
# The teacher that recipes/clinical/train.sh makes, copied or linked into WORK.
row joint joint --epochs 4 --init teacher $brisk batch_tokens=1536

corpus cmeee splits/cmeee/train.jsonl splits/cmeee/dev.jsonl "$data/cmeee/val_data.txt"
row ecrp ecrp --epochs 5
row joint joint --encoder transformer --epochs 3 $brisk batch_tokens=2048 augment=false

corpus cmeee-third splits/cmeee-third/train.jsonl splits/cmeee/dev.jsonl "$data/cmeee/val_data.txt"
row ecrp ecrp --epochs 4
row plain-mean ecrp --epochs 4 --set end_character=false
row no-label-embedding ecrp --epochs 4 --set label_embedding=false
row attention ecrp --epochs 4 --set attention=true
row no-domain-vectors ecrp --epochs 4 --set domain_vectors=false

corpus mmc splits/mmc-subset/train.jsonl splits/mmc-subset/dev.jsonl splits/mmc/test.jsonl
row ecrp ecrp --epochs 4
row joint joint --epochs 4

corpus clinical "$data/clinical/train.jsonl" "$data/clinical/dev.jsonl" "$data/clinical/test.jsonl"
row pipeline pipeline --encoder compact --epochs 6 --set context=16 pairs_per_step=32
row casrel casrel --encoder compact --epochs 6
row joint joint --epochs 6

corpus tcm "$data/tcm/train.jsonl" "$data/tcm/dev.jsonl" "$data/tcm/test.jsonl"
row hmm hmm
row crf crf
row bilstm bilstm --set batch_tokens=512
row bilstm-crf bilstm-crf --set batch_tokens=512
row bert-bilstm-crf bert-bilstm-crf --epochs 4 $brisk
# What recipes/tcm/train.sh made, from these records and five times as many more.
mkdir -p tcm
[ -d tcm/shipped ] || cp -r "$root/extraction/weights/tcm" tcm/shipped
row shipped joint --epochs 12
