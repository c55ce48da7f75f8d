// What the kernels need of the operating system. posix.cc and windows.cc provide it.
#pragma once
#include <stddef.h>
#include <stdint.h>

struct Semaphore;
/** Returns null on failure. A semaphore lasts as long as the process. */
Semaphore* newSemaphore();
void post(Semaphore* semaphore);
void await(Semaphore* semaphore);

/** Returns whether the thread started. It is never joined. */
bool startThread(void* (*run)(void*), void* argument);

/** Each thread has one pointer of its own, which is null at first. Only a started thread may set it. */
void* threadValue();
void setThreadValue(void* value);

/** A monotonic clock. */
uint64_t nanoseconds();

/** Advises large pages for the memory, where the system takes such advice. */
void adviseLargePages(void* start, size_t bytes);

#ifdef __aarch64__
bool hasDotProduct();
bool hasI8mm();
#else
/** Returns whether this process may use AMX's registers, and asks for them where it must. */
bool requestAmx();
#endif
