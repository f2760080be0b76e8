-- Delays prompts and messages until the user is idle in Normal mode, so that they never swallow keystrokes.
local M = {}

local retry_ms = 200

---@type fun()[]
local waiting = {}

---@return boolean
local function is_idle()
  if #vim.api.nvim_list_uis() == 0 then
    return true
  end
  local mode = vim.fn.mode(true)
  return (mode == 'n' or mode == 'nt') and vim.fn.state('mo') == '' and vim.fn.getcmdwintype() == ''
end

-- This polls, because no single event fires at the end of every mode, mapping and prompt.
local function drain()
  if is_idle() then
    local actions = waiting
    waiting = {}
    vim.iter(actions):each(vim.schedule_wrap(M.run))
  else
    vim.defer_fn(drain, retry_ms)
  end
end

---@param action fun()
function M.run(action)
  if #waiting == 0 and is_idle() then
    return action()
  end
  table.insert(waiting, action)
  if #waiting == 1 then
    vim.defer_fn(drain, retry_ms)
  end
end

---Shows a message once the user is idle, because a long message ends in a "Press ENTER" prompt.
---@param message string
---@param level? integer
function M.notify(message, level)
  M.run(function()
    -- The redraw clears the previous message. Two messages together would also cause that prompt.
    vim.cmd.redraw()
    vim.notify(message, level or vim.log.levels.INFO)
  end)
end

return M
