-- Collects the scenarios, each with the example project that it starts from.
local M = {}

---@type { name: string, example: string, files?: table<string, string>, run: fun() }[]
M.scenarios = {}

---@param name string
---@param example string A directory of the checkout.
---@param run fun()
---@param files? table<string, string> Files to add to the example, or to replace in it.
function M.add(name, example, run, files)
  table.insert(M.scenarios, { name = name, example = example, run = run, files = files })
end

---Adds a scenario on a project that has a review and a check.
function M.on_shop(name, run, files)
  M.add(name, 'examples/shop', run, files)
end

---Adds a scenario on a project that has a linter.
function M.on_linted_notes(name, run)
  M.add(name, 'tests/editors/linted', run)
end

return M
