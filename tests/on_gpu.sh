# shellcheck shell=bash
# Runs a command on the GPU that CTest allotted ("id:1,slots:1"). Cards that are hidden stay so.
if [[ -n ${CUDA_VISIBLE_DEVICES-all} && ${CTEST_RESOURCE_GROUP_0_GPUS:-} =~ ^id:([0-9]+), ]]; then
    IFS=, read -r -a visible <<<"${CUDA_VISIBLE_DEVICES:-}"
    # The ids count the devices that `cvparity info` lists.
    export CUDA_VISIBLE_DEVICES=${visible[BASH_REMATCH[1]]:-${BASH_REMATCH[1]}}
fi
exec "$@"
