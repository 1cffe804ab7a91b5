#!/usr/bin/env bash
# --table, CVPARITY_TABLE and list --explain.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

printf 'routine,len,variant\nknn,..8,tensor-256x64\nknn,..16,legacy\n' >mine.csv
exits 0 list --explain --arch 90 --table mine.csv knn/type=f32/norm=l2/len=8/nq=5/nt=9/k=2
has output "tensor-256x64, by 'mine.csv', line 2 \(len=..8\)"
CVPARITY_TABLE=mine.csv exits 0 list --explain --arch 75 knn/type=f32/norm=l2/len=8/nq=5/nt=9/k=2
has output "legacy, by 'mine.csv', line 3"
exits 0 list --explain --arch 75 --table mine.csv knn/type=f32/norm=l2/len=17/nq=5/nt=9/k=2
has output 'classic-16x16, by default'
exits 2 list --explain --arch 7
exits 2 list --table mine.csv

printf 'routine,len,variant\nknn,,declines\nknn,8,wrong\n' >plugin.csv
exits 2 check --table plugin.csv knn
has output "line 2: knn has no variant 'declines'"
CVPARITY_TABLE=plugin.csv exits 2 check knn
has output "CVPARITY_TABLE: 'plugin.csv', line 2"
exits 1 check --backend "$UNRULY" --table plugin.csv --variant auto knn/type=f32/norm=l2/len=8/nq=5/nt=9/k=2
has output 'repeat: .* --table plugin.csv'
exits 0 check --backend "$UNRULY" --table plugin.csv --variant auto knn/type=f32/norm=l2/len=9/nq=5/nt=9/k=2
exits 0 check --backend "$UNRULY" --table plugin.csv --variant 'good*' knn/type=f32/norm=l2/len=8/nq=5/nt=9/k=2
