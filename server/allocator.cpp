// A run makes millions of small objects at once, and huge pages spare it most page faults. jemalloc reads this.
extern "C" {
const char* malloc_conf = "thp:always,metadata_thp:auto,narenas:1,oversize_threshold:0";
}
