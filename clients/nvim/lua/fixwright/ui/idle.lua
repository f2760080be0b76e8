-- Holds back what would take the keyboard until the user is at rest in Normal mode.
local M = {}

local retry_ms = 200

---@type fun()[]
local waiting = {}

---@return boolean
local function is_at_rest()
  if #vim.api.nvim_list_uis() == 0 then
    return true
  end
  local mode = vim.fn.mode(true)
  return (mode == 'n' or mode == 'nt') and vim.fn.state('mo') == '' and vim.fn.getcmdwintype() == ''
end

-- Polls, since no event marks the end of every mode, mapping and prompt.
local function drain()
  if is_at_rest() then
    local actions = waiting
    waiting = {}
    vim.iter(actions):each(vim.schedule_wrap(M.run))
  else
    vim.defer_fn(drain, retry_ms)
  end
end

---@param action fun()
function M.run(action)
  if #waiting == 0 and is_at_rest() then
    return action()
  end
  table.insert(waiting, action)
  if #waiting == 1 then
    vim.defer_fn(drain, retry_ms)
  end
end

---A long message ends in a "Press ENTER" prompt, so it waits too.
---@param message string
---@param level? integer
function M.notify(message, level)
  M.run(function()
    -- Clears the line before, which would also bring that prompt.
    vim.cmd.redraw()
    vim.notify(message, level or vim.log.levels.INFO)
  end)
end

return M
