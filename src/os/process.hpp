#pragma once

#include "os/file.hpp"
