#include "pool.h"

#include <stdlib.h>

#include "system.h"

namespace {

constexpr int MAX_THREADS = 64, TASKS_A_THREAD = 3;
constexpr uintptr_t ALIGNMENT = 64;
/** A thread spins this long before it sleeps. That bridges the kernels of a pass, since a wake costs as much as one. */
constexpr uint64_t SPIN_NANOSECONDS = 300000;
constexpr int SPINS_A_LOOK = 64;

// These are C's atomics, which are sequentially consistent, since the module has no C++ library.
struct alignas(64) Worker {
  Semaphore* alarm;
  _Atomic(bool) isAsleep;
  alignas(64) Scratch scratch;

  /** Clears the flag, and returns whether it was set. */
  bool rouse() { return __c11_atomic_exchange(&isAsleep, false, __ATOMIC_SEQ_CST); }
};

Worker workers[MAX_THREADS] = {};
int started = 1;
_Atomic(int) threads = 1;

struct {
  void (*run)(const void*, int);
  const void* work;
  int count;
} job;
alignas(64) _Atomic(int) unclaimed;
alignas(64) _Atomic(int) unfinished;

/** `job` is read only after a task is claimed, since an unfinished task keeps it from being replaced. */
void takeTasks() {
  for (int left; unclaimed > 0 && (left = unclaimed--) > 0; unfinished--) job.run(job.work, job.count - left);
}

void pause() {
#ifdef __aarch64__
  // Most Arm cores skip `yield`, and `isb` waits about as long as x64's `pause`.
  asm volatile("isb");
#else
  asm volatile("pause");
#endif
}

/** Returns whether `isReady` came true within SPIN_NANOSECONDS. */
template <class Test>
bool spinUntil(Test isReady) {
  for (uint64_t start = 0;;) {
    for (int spin = 0; spin < SPINS_A_LOOK; spin++, pause())
      if (isReady()) return true;
    const uint64_t now = nanoseconds();
    if (start == 0) start = now;
    if (now - start > SPIN_NANOSECONDS) return false;
  }
}

template <class Test>
void waitUntil(Worker& self, Test isReady) {
  while (!spinUntil(isReady)) {
    self.isAsleep = true;
    // A waker that clears the flag posts the semaphore once, and that post must be consumed.
    if (!isReady() || !self.rouse()) await(self.alarm);
  }
}

void wake(Worker& worker) {
  if (worker.isAsleep && worker.rouse()) post(worker.alarm);
}

void* serve(void* argument) {
  Worker& self = *(Worker*)argument;
  setThreadValue(&self);
  for (;;) {
    waitUntil(self, [&] { return unclaimed > 0 && &self - workers < threads; });
    takeTasks();
    if (unfinished == 0) wake(workers[0]);
  }
}

}  // namespace

void useThreads(int count) {
  if (!workers[0].alarm) workers[0].alarm = newSemaphore();
  for (; workers[0].alarm && started < count && started < MAX_THREADS; started++)
    if (!(workers[started].alarm = newSemaphore()) || !startThread(serve, &workers[started])) break;
  threads = count < started ? count : started;
}

int threadCount() { return threads; }

int taskCount() { return threads * TASKS_A_THREAD; }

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
    free(allocation);
    size = 2 * bytes;
    // The parent process reports the abort as it would a kill for lack of memory.
    if (!(allocation = malloc(size + ALIGNMENT))) abort();
  }
  return (void*)(((uintptr_t)allocation + ALIGNMENT - 1) & -ALIGNMENT);
}

void* threadScratch(size_t bytes) {
  Worker* self = (Worker*)threadValue();
  return (self ? self : &workers[0])->scratch.take(bytes);
}
