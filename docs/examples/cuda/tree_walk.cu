// Each GPU thread walks its own range of a search tree with a generator. The host checks the
// results, and times the kernel beside one that uses a hand-written state machine.

#include "generator.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int none = -1;
constexpr int height = 16;
constexpr int node_count = (1 << height) - 1;
constexpr int thread_count = 1 << 16;
constexpr int block_size = 128;
constexpr int range_length = 1000;

struct Node {
  int key;
  int left;
  int right;
};

using Buffer = decoro::frame_buffer<160>;

/// The keys from `low` up to but not including `high`, in order. Node 0 is the root.
__host__ __device__ Generator<int> keys_between(Buffer &, const Node *tree, int low, int high) {
  int path[height];
  int depth = 0;
  for (int at = 0;; at = tree[at].right) {
    while (at != none) {
      if (tree[at].key >= low)
        path[depth++] = at;
      at = tree[at].key >= low ? tree[at].left : tree[at].right;
    }
    if (depth == 0 || tree[path[depth - 1]].key >= high)
      co_return;
    at = path[--depth];
    co_yield tree[at].key;
  }
}

/// The same walk, written by hand.
class Cursor {
public:
  __host__ __device__ Cursor(const Node *tree, int low, int high)
      : tree_(tree), low_(low), high_(high) {}

  __host__ __device__ bool next() {
    int at = current_ == none ? 0 : tree_[current_].right;
    while (at != none) {
      if (tree_[at].key >= low_)
        path_[depth_++] = at;
      at = tree_[at].key >= low_ ? tree_[at].left : tree_[at].right;
    }
    if (depth_ == 0 || tree_[path_[depth_ - 1]].key >= high_)
      return false;
    current_ = path_[--depth_];
    return true;
  }
  __host__ __device__ int value() const { return tree_[current_].key; }

private:
  const Node *tree_;
  int low_;
  int high_;
  int current_ = none;
  int depth_ = 0;
  int path_[height];
};

__host__ __device__ unsigned mix(unsigned hash, int key) { return 31 * hash + key; }

template <class Walk> __host__ __device__ unsigned hash_of(Walk &&walk) {
  unsigned hash = 0;
  while (walk.next())
    hash = mix(hash, walk.value());
  return hash;
}

__host__ __device__ unsigned with_generator(const Node *tree, int low) {
  Buffer buffer;
  return hash_of(keys_between(buffer, tree, low, low + range_length));
}

__host__ __device__ unsigned by_hand(const Node *tree, int low) {
  return hash_of(Cursor(tree, low, low + range_length));
}

__global__ void generator_kernel(const Node *tree, unsigned *hashes) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  hashes[thread] = with_generator(tree, thread);
}

__global__ void hand_kernel(const Node *tree, unsigned *hashes) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  hashes[thread] = by_hand(tree, thread);
}

/// Adds a balanced tree of the keys from `low` up to `high`, and returns its root.
int grow(std::vector<Node> &tree, int low, int high) {
  if (low == high)
    return none;
  const int root = static_cast<int>(tree.size());
  const int key = (low + high) / 2;
  tree.emplace_back();
  const Node node{key, grow(tree, low, key), grow(tree, key + 1, high)};
  tree[root] = node;
  return root;
}

/// What a thread should find, worked out without the tree.
unsigned expected(int thread) {
  unsigned hash = 0;
  for (int key = thread; key < std::min(thread + range_length, node_count); ++key)
    hash = mix(hash, key);
  return hash;
}

void require(bool holds, const char *otherwise) {
  if (holds)
    return;
  std::fprintf(stderr, "%s\n", otherwise);
  std::exit(1);
}

void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

/// Checks a kernel's results, and returns its least time in ten runs, in milliseconds.
float run(void (*kernel)(const Node *, unsigned *), const Node *tree) {
  unsigned *hashes = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaMallocManaged(&hashes, thread_count * sizeof(unsigned)));
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float times[10];
  for (float &time : times) {
    check(cudaEventRecord(start));
    kernel<<<thread_count / block_size, block_size>>>(tree, hashes);
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaDeviceSynchronize());
    check(cudaEventElapsedTime(&time, start, stop));
  }
  for (int thread = 0; thread < thread_count; ++thread)
    require(hashes[thread] == expected(thread), "the GPU's result differs from the host's");
  check(cudaEventDestroy(stop));
  check(cudaEventDestroy(start));
  check(cudaFree(hashes));
  return *std::min_element(std::begin(times), std::end(times));
}

int main() {
  std::vector<Node> tree;
  grow(tree, 0, node_count);
  for (int thread = 0; thread < thread_count; thread += 255)
    require(with_generator(tree.data(), thread) == expected(thread) &&
                by_hand(tree.data(), thread) == expected(thread),
            "a walk on the host went wrong");
  std::puts("host: correct");

  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("GPU: none, so the kernels did not run");
    return 0;
  }
  Node *nodes = nullptr;
  check(cudaMalloc(&nodes, node_count * sizeof(Node)));
  check(cudaMemcpy(nodes, tree.data(), node_count * sizeof(Node), cudaMemcpyHostToDevice));
  const float generator = run(generator_kernel, nodes);
  const float hand = run(hand_kernel, nodes);
  check(cudaFree(nodes));
  std::printf("GPU: correct; generator %.3f ms, by hand %.3f ms, ratio %.2f\n", generator, hand,
              generator / hand);
}
