// system.h for Linux and macOS.
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#else
#include <sys/auxv.h>
#include <sys/syscall.h>
#endif

#include "system.h"

// macOS does not implement sem_init.
struct Semaphore {
  pthread_mutex_t mutex;
  pthread_cond_t posted;
  int count;
};

Semaphore* newSemaphore() {
  auto* made = (Semaphore*)calloc(1, sizeof(Semaphore));
  if (made && pthread_mutex_init(&made->mutex, nullptr) == 0 && pthread_cond_init(&made->posted, nullptr) == 0)
    return made;
  free(made);
  return nullptr;
}

void post(Semaphore* semaphore) {
  pthread_mutex_lock(&semaphore->mutex);
  semaphore->count++;
  pthread_mutex_unlock(&semaphore->mutex);
  pthread_cond_signal(&semaphore->posted);
}

void await(Semaphore* semaphore) {
  pthread_mutex_lock(&semaphore->mutex);
  while (semaphore->count == 0) pthread_cond_wait(&semaphore->posted, &semaphore->mutex);
  semaphore->count--;
  pthread_mutex_unlock(&semaphore->mutex);
}

bool startThread(void* (*run)(void*), void* argument) {
  pthread_t thread;
  return pthread_create(&thread, nullptr, run, argument) == 0;
}

static thread_local void* ownValue;
void* threadValue() { return ownValue; }
void setThreadValue(void* value) { ownValue = value; }

uint64_t nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ull + now.tv_nsec;
}

#ifdef __APPLE__

void adviseLargePages(void*, size_t) {}

static bool isSet(const char* name) {
  int value = 0;
  size_t size = sizeof value;
  return sysctlbyname(name, &value, &size, nullptr, 0) == 0 && value != 0;
}

bool hasDotProduct() { return isSet("hw.optional.arm.FEAT_DotProd"); }
bool hasI8mm() { return isSet("hw.optional.arm.FEAT_I8MM"); }

#else

void adviseLargePages(void* start, size_t bytes) {
  constexpr uintptr_t LARGE_PAGE = 2 << 20;
  const uintptr_t from = ((uintptr_t)start + LARGE_PAGE - 1) & -LARGE_PAGE;
  const uintptr_t to = ((uintptr_t)start + bytes) & -LARGE_PAGE;
  if (from < to) madvise((void*)from, to - from, MADV_HUGEPAGE);
}

#ifdef __aarch64__
// The headers of the oldest supported glibc lack the names of these bits.
constexpr unsigned long DOT_PRODUCT_BIT = 1 << 20, I8MM_BIT = 1 << 13;
bool hasDotProduct() { return getauxval(AT_HWCAP) & DOT_PRODUCT_BIT; }
bool hasI8mm() { return getauxval(AT_HWCAP2) & I8MM_BIT; }
#else
bool requestAmx() {
  constexpr long ARCH_REQ_XCOMP_PERM = 0x1023, XFEATURE_XTILEDATA = 18;
  return syscall(SYS_arch_prctl, ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA) == 0;
}
#endif

#endif
