#include "core/worker/worker_client.hpp"
