#include "pool.h"

#include <immintrin.h>
#include <stdlib.h>
#include <uv.h>

#include <atomic>

namespace {

constexpr int MAX_THREADS = 64;
/** A thread spins this long before it sleeps. That bridges the kernels of a pass, since a wake costs as much as one. */
constexpr uint64_t SPIN_NANOSECONDS = 300000;
constexpr int SPINS_A_LOOK = 64;

struct alignas(64) Worker {
  uv_sem_t alarm;
  std::atomic<bool> isAsleep;
};

Worker workers[MAX_THREADS];
int started = 1;
std::atomic<int> threads{1};

struct {
  void (*run)(const void*, int);
  const void* work;
  int count;
} job;
alignas(64) std::atomic<int> unclaimed;
alignas(64) std::atomic<int> unfinished;

/** `job` is read only after a task is claimed, since an unfinished task keeps it from being replaced. */
void takeTasks() {
  for (int left; unclaimed > 0 && (left = unclaimed--) > 0; unfinished--) job.run(job.work, job.count - left);
}

/** Returns whether `isReady` came true within SPIN_NANOSECONDS. */
template <class Test>
bool spinUntil(Test isReady) {
  for (uint64_t start = 0;;) {
    for (int spin = 0; spin < SPINS_A_LOOK; spin++, _mm_pause())
      if (isReady()) return true;
    const uint64_t now = uv_hrtime();
    if (start == 0) start = now;
    if (now - start > SPIN_NANOSECONDS) return false;
  }
}

template <class Test>
void waitUntil(Worker& self, Test isReady) {
  while (!spinUntil(isReady)) {
    self.isAsleep = true;
    // A waker that clears the flag posts the semaphore once, and that post must be consumed.
    if (!isReady() || !self.isAsleep.exchange(false)) uv_sem_wait(&self.alarm);
  }
}

void wake(Worker& worker) {
  if (worker.isAsleep && worker.isAsleep.exchange(false)) uv_sem_post(&worker.alarm);
}

void serve(void* argument) {
  Worker& self = *(Worker*)argument;
  for (;;) {
    waitUntil(self, [&] { return unclaimed > 0 && &self - workers < threads; });
    takeTasks();
    if (unfinished == 0) wake(workers[0]);
  }
}

}  // namespace

void useThreads(int count) {
  if (started == 1) uv_sem_init(&workers[0].alarm, 0);
  for (uv_thread_t thread; started < count && started < MAX_THREADS; started++) {
    if (uv_sem_init(&workers[started].alarm, 0) != 0 || uv_thread_create(&thread, serve, &workers[started]) != 0) break;
  }
  threads = count < started ? count : started;
}

int threadCount() { return threads; }

void runTasks(int count, void (*run)(const void*, int), const void* work) {
  if (count == 1 || threads == 1) {
    for (int task = 0; task < count; task++) run(work, task);
    return;
  }
  job = {run, work, count};
  unfinished = count;
  unclaimed = count;
  for (int worker = 1; worker < threads && worker < count; worker++) wake(workers[worker]);
  takeTasks();
  waitUntil(workers[0], [] { return unfinished == 0; });
}

void* Scratch::take(size_t bytes) {
  if (bytes > size) {
    free(data);
    size = 2 * bytes;
    // The parent process reports the abort as it would a kill for lack of memory.
    if (posix_memalign(&data, 64, size) != 0) abort();
  }
  return data;
}

void* threadScratch(size_t bytes) {
  static thread_local Scratch scratch;
  return scratch.take(bytes);
}
