#include "session.hpp"

#include <list>
#include <mutex>

namespace {

// Keeps device memory until the state is closed, and lends a block again for a matrix of the same shape. A state has
// one stream at a time, so a block's next user comes after its last.
class BlockCache : public GpuMat::Allocator {
  public:
    ~BlockCache() override {
        for (const Block &block : blocks)
            cudaFree(block.data);
    }

    bool allocate(GpuMat *matrix, int rows, int cols, size_t element_bytes) override {
        const auto idle = std::find_if(blocks.begin(), blocks.end(), [=](const Block &block) {
            return block.users == 0 && block.rows == rows && block.cols == cols && block.element_bytes == element_bytes;
        });
        Block &block = idle != blocks.end() ? *idle : blocks.emplace_back(new_block(rows, cols, element_bytes));
        matrix->data = static_cast<uchar *>(block.data);
        matrix->step = block.step;
        matrix->refcount = &block.users;
        return true;
    }

    void free(GpuMat *) override {} // the block's count has reached 0, which makes it idle

  private:
    struct Block {
        int rows, cols;
        size_t element_bytes, step;
        void *data;
        int users;
    };

    // OpenCV relies on a single row or column being continuous, and on any other matrix being fit for a texture.
    static Block new_block(int rows, int cols, size_t element_bytes) {
        const size_t width = element_bytes * static_cast<size_t>(cols), height = static_cast<size_t>(rows);
        Block block = {rows, cols, element_bytes, width, nullptr, 0};
        check_cuda(rows > 1 && cols > 1 ? cudaMallocPitch(&block.data, &block.step, width, height)
                                        : cudaMalloc(&block.data, width * height));
        return block;
    }

    std::list<Block> blocks;
};

struct State {
    BlockCache cache;
    std::any prepared; // may hold blocks of the cache, so it is destroyed first
};

thread_local GpuMat::Allocator *current_cache = nullptr;

// OpenCV has one default allocator for the whole process. This one hands each matrix on to its thread's cache.
class ThreadAllocator : public GpuMat::Allocator {
  public:
    bool allocate(GpuMat *matrix, int rows, int cols, size_t element_bytes) override {
        matrix->allocator = current_cache ? current_cache : original;
        return matrix->allocator->allocate(matrix, rows, cols, element_bytes);
    }

    void free(GpuMat *) override {} // no matrix stays with this allocator

  private:
    GpuMat::Allocator *original = GpuMat::defaultAllocator();
};

} // namespace

void check_cuda(cudaError_t error) {
    if (error == cudaSuccess)
        return;
    cudaGetLastError();
    throw Refusal(error == cudaErrorMemoryAllocation ? CVP_OUT_OF_MEMORY : CVP_DEVICE_ERROR, cudaGetErrorString(error));
}

Session::Session(const cvp_call *call)
    : handle(static_cast<cudaStream_t>(call->stream)), stream(cv::cuda::StreamAccessor::wrapStream(handle)),
      variant(call->variant ? call->variant : ""), prepared(static_cast<State *>(call->state)->prepared) {
    check_cuda(cudaSetDevice(call->device));
    current_cache = &static_cast<State *>(call->state)->cache;
}

Session::~Session() {
    current_cache = nullptr;
}

cvp_status open_state(const cvp_call *, void **state) {
    return status_of([state] {
        static ThreadAllocator allocator;
        static std::once_flag installed;
        std::call_once(installed, GpuMat::setDefaultAllocator, &allocator);
        *state = new State;
    });
}

void close_state(void *state) {
    delete static_cast<State *>(state);
}
