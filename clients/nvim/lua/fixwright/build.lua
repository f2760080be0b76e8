-- Builds the server in the plugin's checkout. The build runs in the background, because it takes longer than plugin
-- managers wait.
local config = require('fixwright.config')
local idle = require('fixwright.ui.idle')

local M = {}

local is_running = false

---@param result vim.SystemCompleted
---@param output string The path of the build's log.
local function finish(result, output)
  is_running = false
  if result.code == 0 and result.signal == 0 then
    idle.notify('fixwright: the server is built.')
    return require('fixwright.lsp.server').restart()
  end
  require('fixwright.ui.log').add(table.concat(vim.fn.readfile(output, '', -40), '\n') .. '\nWhole output: ' .. output)
  local advice = 'If it needs sudo to install packages, run %s/scripts/build in a terminal.'
  idle.notify('fixwright: the build failed (:Fixwright log). ' .. advice:format(config.checkout), vim.log.levels.ERROR)
end

---@return boolean
function M.is_running()
  return is_running
end

function M.start()
  if is_running then
    return idle.notify('fixwright: the server is still being built.')
  end
  local output = config.checkout .. '/build/nvim.log'
  vim.fn.mkdir(vim.fs.dirname(output), 'p')
  -- The build is detached, because Neovim may have been started only to update plugins. The lock stops two builds from
  -- running at once.
  vim.system(
    { 'flock', 'build/nvim.lock', 'sh', '-c', 'scripts/build >build/nvim.log 2>&1' },
    { cwd = config.checkout, detach = true, stdout = false, stderr = false },
    vim.schedule_wrap(function(result)
      finish(result, output)
    end)
  )
  is_running = true
  idle.notify('fixwright: building the server in the background.')
end

return M
