/* A user's program, which sees only what is installed. It finds nearest neighbours on the CPU and, if there is one, on
 * the GPU. Given the argument `gpu`, it exits with 77 where there is none. */
#include <cvparity/cvparity.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { QUERIES = 2, TRAINS = 3, LENGTH = 2, K = 2, NO_DEVICE = 77 };

static float query[QUERIES][LENGTH] = {{0, 0}, {6, 9}};
static float train[TRAINS][LENGTH] = {{6, 8}, {3, 4}, {0, 1}};
static const int32_t nearest[QUERIES][K] = {{2, 1}, {0, 1}};

static void require(cvp_status status) {
    if (status.code == CVP_OK)
        return;
    fprintf(stderr, "client: %s\n", status.message);
    exit(EXIT_FAILURE);
}

static cvp_mat upload(cvp_gpu_context *context, cvp_mat host, cvp_owned *device) {
    cvp_upload_args args = CVP_UPLOAD_DEFAULTS;
    args.src = host;
    require(cvp_owned_upload(context, &args, device));
    return device->view;
}

/* Takes host views, and brings back the indices. */
static void knn_on_gpu(cvp_gpu_context *context, const cvp_knn_args *host) {
    cvp_owned owned[4] = {0};
    cvp_knn_args args = *host;
    args.query = upload(context, host->query, &owned[0]);
    args.train = upload(context, host->train, &owned[1]);
    args.index = upload(context, host->index, &owned[2]);
    args.distance = upload(context, host->distance, &owned[3]);
    require(cvp_gpu_knn(context, &args));

    cvp_download_args back = CVP_DOWNLOAD_DEFAULTS;
    back.src = args.index, back.dst = host->index;
    require(cvp_gpu_download(context, &back));
    require(cvp_gpu_synchronize(context));
    for (int32_t i = 0; i < 4; i++)
        cvp_owned_release(&owned[i]);
}

/* On the CPU if there is no context. */
static void check_knn(cvp_gpu_context *context) {
    int32_t index[QUERIES][K] = {0};
    float distance[QUERIES][K] = {0};
    cvp_knn_args args = CVP_KNN_DEFAULTS;
    args.k = K;
    args.query = cvp_mat_view(query, QUERIES, LENGTH, 1, CVP_F32, CVP_HOST);
    args.train = cvp_mat_view(train, TRAINS, LENGTH, 1, CVP_F32, CVP_HOST);
    args.index = cvp_mat_view(index, QUERIES, K, 1, CVP_S32, CVP_HOST);
    args.distance = cvp_mat_view(distance, QUERIES, K, 1, CVP_F32, CVP_HOST);
    if (context)
        knn_on_gpu(context, &args);
    else
        require(cvp_ref_knn(&args));

    const bool is_right = memcmp(index, nearest, sizeof nearest) == 0;
    printf("%s: the neighbours are %s\n", context ? "gpu" : "ref", is_right ? "right" : "wrong");
    if (!is_right)
        exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    check_knn(NULL);

    cvp_gpu_context *context = NULL;
    const cvp_status created = cvp_gpu_create(0, &context);
    if (created.code == CVP_NO_DEVICE) {
        printf("gpu: %s\n", created.message);
        return argc > 1 && strcmp(argv[1], "gpu") == 0 ? NO_DEVICE : EXIT_SUCCESS;
    }
    require(created);
    check_knn(context);
    cvp_gpu_destroy(context);
    return EXIT_SUCCESS;
}
